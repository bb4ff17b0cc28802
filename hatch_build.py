"""Compiles core/fast/loops.pyx into the wheel. If that fails, the install goes on without it."""

import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# A fused multiply-add rounds once instead of twice, which would change runs.
FLAGS = "-O3 -ffp-contract=off -fno-fast-math -g0"
if sys.platform == "win32":
    FLAGS = "/O2 /fp:strict"


class CompileLoops(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        compiled = runpy.run_path(f"{self.root}/perceptron_tui/core/fast/compiled.py")
        name = compiled["module_name"]()
        self._folder = folder = Path(tempfile.mkdtemp())
        flags = f"# distutils: extra_compile_args = {FLAGS}\n".encode()
        (folder / f"{name}.pyx").write_bytes(flags + compiled["SOURCE"].read_bytes())
        command = [sys.executable, "-m", "Cython.Build.Cythonize", "--inplace", f"{name}.pyx"]
        subprocess.run(command, cwd=folder, check=False)
        built = [path for path in folder.iterdir() if path.suffix in (".so", ".pyd")]
        if not built:
            self.app.display_warning("The fast loop did not compile. The Python one will be used.")
            return
        # At the top level, so that an editable install keeps it out of the checkout.
        build_data["force_include"][str(built[0])] = built[0].name
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._folder)
