import json
import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on memory")
def test_damaged_files_raise_only_plantlab_errors():
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
    command = [sys.executable, "-m", "tests.data.damaging", "60"]
    run = subprocess.run(command, env=one_thread, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stderr[-3000:]
    outcomes = json.loads(run.stdout)
    # The damage must be neither always harmless nor always fatal, or it would test little.
    for reader in ("image", "sheet", "xml", "archive"):
        assert outcomes[f"{reader} read"] and outcomes[f"{reader} refused"]
