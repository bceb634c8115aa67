"""The folder of a site, which may hold an earlier build and the owner's own files."""

from collections.abc import Iterable
from pathlib import Path

MANIFEST = ".stridewise-site"


def check_free(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is not a folder")
    others = sorted(path.name for path in folder.glob("[!.]*"))  # `.git` is in nobody's way.
    if others and not (folder / MANIFEST).exists():
        raise FileExistsError(f"{folder} is not a site and holds {others[0]}; choose another")


def write(folder: Path, files: Iterable[tuple[str, str | bytes]]) -> int:
    """Also removes what only the earlier build wrote. Returns the number of files."""
    folder.mkdir(parents=True, exist_ok=True)
    manifest = folder / MANIFEST
    written = []
    # Noted one by one, so that the next build clears up after one that is interrupted.
    with manifest.open("a", encoding="utf-8") as notes:
        for name, content in files:
            print(name, file=notes)
            written.append(name)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    for name in set(manifest.read_text("utf-8").splitlines()).difference(written):
        path = folder / name
        if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
            path.unlink()
    manifest.write_text("".join(f"{name}\n" for name in written), "utf-8")
    return len(written)
