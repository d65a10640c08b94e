"""schemathesis finds no server error, and no answer off the committed specification."""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, require, serving

# A schema cannot say which strings are proteins or which fields suit a model, so the checks
# that all valid-looking input is accepted do not apply.
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "unsupported_method",
]


def main() -> None:
    examples = sys.argv[1] if len(sys.argv) > 1 else "30"
    for model in ["yeast", "colon"]:
        with serving() as server, tempfile.TemporaryDirectory() as folder:
            # Left to itself it would invent names, and see little but 404.
            Path(folder, "schemathesis.toml").write_text(f'[parameters]\n"path.name" = "{model}"\n')
            command = [sys.executable, "-m", "schemathesis.cli", "run", str(ROOT / "openapi.yaml")]
            command += ["--url", f"http://127.0.0.1:{server.port}", "--checks", ",".join(CHECKS)]
            command += [
                "--phases",
                "examples,coverage,fuzzing",
                "--max-examples",
                examples,
                "--seed",
                "1",
            ]
            status = subprocess.run(command, cwd=folder, check=False).returncode
        require(status == 0, f"schemathesis, with the model {model}")


if __name__ == "__main__":
    main()
