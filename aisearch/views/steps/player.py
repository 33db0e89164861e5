"""Play, back, forward and a slider, for anything that has steps."""

import ipywidgets as widgets

LONGEST_PLAY = 200  # frames; a longer sequence is played in strides


class Player:
    """Counts from 0 to `last`. Watch its `slider`.

    >>> player = Player(5)
    >>> player.forward.click()
    >>> player.value
    1
    """

    def __init__(self, last: int, description: str = "Step", interval: int = 700) -> None:
        self.slider = widgets.IntSlider(
            description=description,
            style={"description_width": "initial"},
            layout={"flex": "1 1 240px", "max_width": "560px", "margin": "2px 2px 2px 14px"},
        )
        self.play = widgets.Play(interval=interval, show_repeat=False)
        self.back = self._button("step-backward", "One step back", -1)
        self.forward = self._button("step-forward", "One step forward", 1)
        # Linked in the browser, which skips frames if the kernel falls behind.
        self._link = widgets.jslink((self.play, "value"), (self.slider, "value"))
        self.widget = widgets.HBox([self.play, self.back, self.forward, self.slider])
        self.reset(last)

    @property
    def value(self) -> int:
        return self.slider.value

    def reset(self, last: int, value: int = 0) -> None:
        """Count to a new `last`, from `value`. A play under way stops."""
        setattr(self.play, "playing" if self.play.has_trait("playing") else "_playing", False)
        for control in (self.slider, self.play):
            with control.hold_trait_notifications():
                control.max, control.value = last, min(value, last)
        self.play.step = max(1, last // LONGEST_PLAY)

    def _button(self, icon: str, tooltip: str, stride: int) -> widgets.Button:
        button = widgets.Button(icon=icon, tooltip=tooltip, layout={"width": "44px"})
        button.on_click(lambda _: setattr(self.slider, "value", self.value + stride))
        return button
