"""A notebook's outputs: making them, and writing them as HTML."""

import re
from base64 import b64encode
from html import escape
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

CELL_SECONDS = 300
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def execute(notebook: NotebookNode, folder: Path, allow_errors: bool = False) -> None:
    """Run the notebook in `folder`, with this Python. Notices and finished bars are dropped."""
    kernels = KernelSpecManager(kernel_dirs=[])
    NotebookClient(
        notebook,
        kernel_name="python3",
        km=AsyncKernelManager(kernel_spec_manager=kernels),
        allow_errors=allow_errors,
        timeout=CELL_SECONDS,
        store_widget_state=False,
        record_timing=False,
        extra_arguments=["--log-level=ERROR"],
    ).execute(cwd=folder, cleanup_kc=True)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                output
                for output in cell.outputs
                if output.get("name") != "stderr" and output.get("data") != {"text/html": ""}
            ]


def fold(outputs: list[NotebookNode]) -> str:
    """The outputs of a cell that answers a question, behind a fold."""
    summary = "<summary>Have your own try first. Then open this.</summary>"
    return f"<details>{summary}{''.join(map(output_html, outputs))}</details>"


def output_html(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return f"<div>{data['text/html']}</div>"
    for kind in ("image/svg+xml", "image/png", "image/jpeg", "image/gif"):
        if kind in data:
            content = b64encode(data[kind].encode()).decode() if "svg" in kind else data[kind]
            width = output.metadata.get(kind, {}).get("width")
            size = f' width="{escape(str(width))}"' if width else ""
            source = f"data:{kind};base64,{escape(content.strip())}"
            return f'<div><img alt="A picture"{size} style="max-width:100%" src="{source}"></div>'
    text = (
        "\n".join(output.get("traceback", [])) or output.get("text") or data.get("text/plain", "")
    )
    return f'<pre class="tex2jax_ignore">{escape(COLOUR_CODE.sub("", text))}</pre>'
