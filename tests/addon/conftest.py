import pytest

from support.qwen_models import Qwen, write_qwen


@pytest.fixture(scope="session")
def qwen(tmp_path_factory):
    return write_qwen(tmp_path_factory.mktemp("models") / "qwen.gguf", Qwen())
