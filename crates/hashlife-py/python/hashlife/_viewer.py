"""The page of `hashlife view` as a Jupyter widget. Its messages go through the kernel, so it opens no port."""

import threading
from typing import Any

from ._native import Pattern, Session
from ._values import Rect

try:
    import anywidget
    import traitlets
except ImportError as error:
    raise ImportError("Pattern.viewer() needs anywidget: pip install 'hashlife[notebook]'") from error

_ASSETS = Session.assets()


class Viewer(anywidget.AnyWidget):
    """A pattern to look at, run and edit in a notebook. `Pattern.viewer()` makes one."""

    _esm = _ASSETS["widget.js"]
    _assets = traitlets.Dict(_ASSETS).tag(sync=True)
    height = traitlets.Int(min=1).tag(sync=True)

    def __init__(self, pattern: Pattern, height: int, generation: int | None, name: str | None) -> None:
        self._last: tuple[Pattern, int, Rect | None] | None = None
        self._session = Session(pattern, generation, name)
        super().__init__(height=height)
        self.on_msg(self._hear)
        threading.Thread(target=self._speak, name="hashlife viewer", daemon=True).start()

    @property
    def pattern(self) -> Pattern:
        """The cells as they are shown, with every edit, in the rule that they now have."""
        return (self._last or self._session.state())[0]

    @property
    def generation(self) -> int:
        """The generation that is shown."""
        return (self._last or self._session.state())[1]

    @property
    def selection(self) -> Rect | None:
        """The selected rectangle, if there is one."""
        return (self._last or self._session.state())[2]

    def close(self) -> None:
        """Removes the widget and frees its memory. Its last pattern, generation and selection can still be read."""
        if hasattr(self, "_session"):
            self._last = self._last or self._session.state()
            self._session.close()
        super().close()

    def _hear(self, _widget: object, content: dict[str, Any], buffers: list[memoryview]) -> None:
        match content, buffers:
            case {"event": "join", "page": str(page)}, _:
                self._session.join(page)
            case {"event": "say", "page": str(page)}, [message]:
                self._session.say(page, bytes(message))
            case {"event": "leave", "page": str(page)}, _:
                self._session.leave(page)

    def _speak(self) -> None:
        for page, message in iter(self._session.receive, None):
            self.send({"page": page}, [message])
