"""Loaded by the Jupyter server that `perceptron-lab start` launches."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each small message at once. TCP would hold them back and halve a drag's frame rate."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def keep_stills(model: dict[str, Any], **details: Any) -> None:
    """Save our pictures as images alone. A saved widget outlives its kernel, and shows an error."""
    for cell in (
        model.get("content", {}).get("cells", ()) if model.get("type") == "notebook" else ()
    ):
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            if "".join(data.get("text/plain", "")).startswith(("<Picture: ", "<Explorer: ")):
                data.pop("application/vnd.jupyter.widget-view+json", None)
