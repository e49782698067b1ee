"""Loaded by the Jupyter server that `perceptron-lab start` launches."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each small message at once. TCP would hold them back and halve a drag's frame rate."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
