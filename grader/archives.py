"""Makes zips, and an installable mlgrade wheel from the running one with no build tool."""

import base64
import csv
import hashlib
import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from grader import __version__
from grader.atomic import replacing
from grader.errors import GraderError
from grader.locations import NOTATION_GUIDE, PACKAGE, TEMPLATES, files_in

NAME = "mlgrade"
_WHEEL = f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build_wheel(
    destination_folder: Path,
    course_files: Mapping[str, bytes],
    libraries: Sequence[str] = (),
    *,
    scipy: bool = True,
) -> Path:
    """Write a wheel whose packaged course is exactly `course_files`, by path from its root.

    Installing it installs `libraries` too, and SciPy unless `scipy` is false.
    """
    info = f"{NAME}-{__version__}.dist-info"
    files = {
        f"grader/{name}": content
        for name, content in folder_files(PACKAGE).items()
        if not name.startswith(("_course/", "_templates/"))
    }
    files |= {f"grader/_templates/{name}": data for name, data in folder_files(TEMPLATES).items()}
    files[f"grader/_templates/{NOTATION_GUIDE.name}"] = NOTATION_GUIDE.read_bytes()
    for name, content in course_files.items():
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts:
            raise ValueError(f"{name} is not inside the course.")
        files[f"grader/_course/{path}"] = content
    files |= {f"{info}/{name}": text.encode() for name, text in _metadata(libraries, scipy)}
    files[f"{info}/RECORD"] = record_file(files, f"{info}/RECORD")

    wheel = destination_folder / f"{NAME}-{__version__}-py3-none-any.whl"
    with replacing(wheel) as file:
        file.write(zipped(files))
    return wheel


def folder_files(folder: Path) -> dict[str, bytes]:
    """A folder's own files by relative path, without caches and editors' leavings."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in files_in(folder)
        if not path.name.endswith(("~", ".pyc"))
    }


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes. Those that start with `#!` are executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode is ignored
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _metadata(libraries: Sequence[str], scipy: bool) -> Iterator[tuple[str, str]]:
    from importlib import metadata

    try:
        installed = metadata.distribution(NAME)
    except metadata.PackageNotFoundError as error:
        raise GraderError(
            f"{NAME} is not installed, so it cannot be packed. Install it."
        ) from error
    header, blank, description = (installed.read_text("METADATA") or "").partition("\n\n")
    # An editable install's metadata keeps the version that it was installed at.
    header = header.replace(f"\nVersion: {installed.version}\n", f"\nVersion: {__version__}\n")
    if not scipy:
        header = re.sub(r"\nRequires-Dist: scipy\b.*", "", header)
    needs = "".join(f"Requires-Dist: {library}\n" for library in libraries)
    header = header.replace("\nRequires-Dist: ", f"\n{needs}Requires-Dist: ", 1)
    yield "METADATA", header + blank + description
    yield "WHEEL", _WHEEL
    licences = (f"licenses/{name}" for name in installed.metadata.get_all("License-File") or ())
    for name in ("entry_points.txt", *licences):
        if text := installed.read_text(name):
            yield name, text


def record_file(files: Mapping[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for name, content in files.items():
        checksum = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        writer.writerow([name, f"sha256={checksum.decode()}", len(content)])
    writer.writerow([own_name, "", ""])
    return text.getvalue().encode()
