import shutil
import subprocess
from pathlib import Path

import pytest

from support.probed_server import BUILD


def bench(*arguments):
    programs = Path(shutil.which("llama-server")).resolve().parent
    libraries = programs if (programs / "libggml.so").exists() else programs.parent / "lib"
    command = [BUILD / "attention-bench", libraries, "CPU", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_it_runs_a_shape_beside_stock_with_each_cache():
    result = bench("100", "--only", "4 x 1 token, 256 keys, 16/8")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count(" heads of ") == 1
    assert all(part in result.stdout for part in ("stock q8_0", "stock f16", "of the peak", "of the bandwidth"))


@pytest.mark.parametrize(("arguments", "message"), [(["--ik", "absent.so"], "absent.so"), (["deep"], "usage:")])
def test_it_says_what_is_wrong_with_its_arguments(arguments, message):
    result = bench(*arguments)
    assert result.returncode == 1 and message in result.stderr
