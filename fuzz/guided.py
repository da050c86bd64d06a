"""Coverage-guided fuzzing of one parser with atheris, on the interpreted source.

    python fuzz/guided.py TARGET FOLDER -max_total_time=900

FOLDER keeps the growing corpus and any finding. The other arguments go to libFuzzer.
"""

import ast
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

SOURCE = Path(__file__).parents[1] / "src/unpress"
PARSERS = ("pdf", "layout", "readers", "sources")


def keywords(patterns):
    """The short strings in a parser's source, as a libFuzzer dictionary: coverage cannot guess a key of a dict."""
    words = set()
    for path in (path for pattern in patterns.split() for path in SOURCE.glob(pattern)):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
                word = node.value.encode(errors="ignore") if isinstance(node.value, str) else node.value
                words.update([word] if 1 < len(word) < 40 and b" " not in word else [])
    return "".join('"\\x' + word.hex(" ").replace(" ", "\\x") + '"\n' for word in sorted(words))


def main():
    with atheris.instrument_imports(include=[f"unpress.{package}" for package in PARSERS]):
        for package in PARSERS:
            for module in pkgutil.walk_packages(
                import_module(f"unpress.{package}").__path__, f"unpress.{package}."
            ):
                import_module(module.name)
    from targets import TARGETS

    if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
    target, folder = TARGETS[sys.argv[1]], Path(sys.argv[2])
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds()):
        (folder / f"corpus/seed-{number}").write_bytes(seed)
    (folder / "keywords").write_text(keywords(target.modules))
    settings = [
        f"-artifact_prefix={folder}/",
        f"-dict={folder}/keywords",
        "-timeout=30",
        "-rss_limit_mb=2048",
        "-print_final_stats=1",
    ]
    atheris.Setup([sys.argv[0], str(folder / "corpus"), *settings, *sys.argv[3:]], target.run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
