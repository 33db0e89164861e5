name: aisearch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - filelock
  - ipywidgets>=7.7
  - joblib
  - jupyterlab>=4.2
  - latex2mathml
  - lazy-loader
  - matplotlib-base
  - nbclient
  - networkx>=3.4
  - numba
  - openpyxl
  - pandas
  - pillow
  - platformdirs
  - psutil
  - pydot>=4.0
  - scipy
  - tabulate
  - tqdm
  # For the tests
  - hypothesis
  - jupytext
  - nbval
  - pytest
  - pytest-xdist
  - uv
  - pip
  - pip:
      - playwright
      - -e .
