import os
import re
import subprocess
from pathlib import Path

from support.probed_server import ADDON
from support.program import ROOT

CUDA = Path(os.environ.get("CUDACXX", ROOT / ".tools/cuda/bin/nvcc")).parent


def test_every_kernel_for_pascal_multiplies_with_dp4a():
    command = [CUDA / "cuobjdump", "--dump-sass", "--gpu-architecture", "sm_61", ADDON]
    listing = subprocess.check_output(command, text=True, env={"PATH": CUDA})
    kernels = [code for code in listing.split("Function : ") if re.match(r"\S*attend_blocks", code)]
    assert len(kernels) == 8 and all("IDP.4A.S8.S8" in code for code in kernels)


def test_the_library_offers_nothing_but_its_hooks():
    names = subprocess.check_output(["nm", "--dynamic", "--defined-only", "--just-symbols", ADDON], text=True).split()
    assert "llama_decode" in names and all(name.startswith(("ggml_backend_sched_", "llama_")) for name in names)
