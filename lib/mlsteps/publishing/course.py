"""Where things are in a copy of the course."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from sphinx.errors import SphinxError
from yaml import YAMLError, safe_load

from mlsteps.teaching.contents import Contents, read_contents
from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.labs.lab import lab_sources
from mlsteps.teaching.references import needs_in


class CourseError(SphinxError):
    """A failure that the user can mend, so it is reported without a traceback."""

    category = "Cannot build the course"


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def around(cls, folder: Path) -> Self:
        """The course that ``folder`` lies in."""
        for root in (folder.resolve(), *folder.resolve().parents):
            if (root / "_toc.yml").is_file() and (root / "_config.yml").is_file():
                return cls(root)
        raise CourseError(
            f"There is no course in {folder.resolve()}. Run this command in the folder "
            "that holds _config.yml and _toc.yml, or make one with: mlsteps init FOLDER"
        )

    @property
    def site(self) -> Path:
        return self.root / "_build" / "html"

    @property
    def readers_folder(self) -> Path:
        return self.root / "notebooks"

    def pages(self) -> list[Path]:
        """Every source page on disk, whether or not the contents list it."""
        return sorted(
            path
            for path in (self.root / "book").rglob("*")
            if path.suffix in (".md", ".ipynb")
            and ".ipynb_checkpoints" not in path.parts
        )

    def notebooks(self) -> list[Path]:
        return [path for path in self.pages() if path.suffix == ".ipynb"]

    def contents(self) -> list[str]:
        """The names of the pages that ``_toc.yml`` lists, in its order."""
        return self.outline().pages

    def outline(self) -> Contents:
        try:
            return read_contents(self.root)
        except TeachingError as error:
            raise CourseError(str(error)) from None

    def listed_pages(self) -> list[Path]:
        listed = self.contents()
        return [path for path in self.pages() if self.name_of(path) in listed]

    def listed_notebooks(self) -> list[Path]:
        by_name = {self.name_of(path): path for path in self.notebooks()}
        return [by_name[name] for name in self.contents() if name in by_name]

    def chapter_numbers(self) -> dict[str, int]:
        """The number that the site gives to each page of a numbered part."""
        return self.outline().numbers

    def parts(self) -> list[tuple[str, list[str]]]:
        """The caption of each part, which may be empty, and the names of its pages."""
        return [(part.caption, part.pages) for part in self.outline().parts]

    def part_titles(self) -> dict[str, str]:
        """The caption of each part, by the name of its first page."""
        return {names[0]: title for title, names in self.parts() if title and names}

    def labs(self) -> list[Path]:
        """Those that need no page which the contents leave out."""
        return [
            path
            for path in lab_sources(self.root)
            if not any(self.outline().leaves_out(name) for name in self.needs(path))
        ]

    def needs(self, source: Path) -> list[str]:
        """The pages that a chapter or a lab says that it needs."""
        return list(_needs(source.read_bytes(), self.name_of(source)))

    def settings(self) -> dict[str, Any]:
        """What ``_config.yml`` says, without the defaults that Jupyter Book adds."""
        try:
            return dict(safe_load((self.root / "_config.yml").read_bytes()) or {})
        except YAMLError as error:
            raise CourseError(f"_config.yml cannot be read: {error}") from None

    def author(self) -> str:
        """Empty where it would only repeat the title."""
        settings = self.settings()
        names = settings.get("author") or ""
        if names == f"the authors of {settings.get('title')}":
            return ""
        return ", ".join(map(str, names)) if isinstance(names, list) else str(names)

    def source(self, name: str) -> Path:
        """The file of a page that the contents list."""
        for suffix in (".ipynb", ".md"):
            if (path := self.root / f"{name}{suffix}").is_file():
                return path
        raise CourseError(f"_toc.yml lists {name}, and there is no such page.")

    def require_listed_pages(self) -> None:
        """A misspelt line of ``_toc.yml`` must not pass for a dropped chapter."""
        for name in self.contents():
            if not any(self.root.glob(f"{name}.*")):
                self.source(name)

    def deck(self, chapter: Path) -> Path:
        return self.root / "teaching" / "slides" / f"{chapter.stem}.md"

    def lecture_outline(self, chapter: Path) -> Path:
        return self.root / "teaching" / "outlines" / f"{chapter.stem}.md"

    def name_of(self, page: Path) -> str:
        """Sphinx's name for a page, such as ``book/examples/decision-trees``."""
        return page.relative_to(self.root).with_suffix("").as_posix()

    def notebook(self, chapter: str) -> Path:
        """Find a notebook by its slug or by its path."""
        by_slug = {path.stem: path for path in self.notebooks()}
        if Path(chapter).stem not in by_slug:
            raise CourseError(
                f"There is no chapter {chapter!r}. Choose from: {', '.join(by_slug)}."
            )
        return by_slug[Path(chapter).stem]


@lru_cache(maxsize=128)
def _needs(source: bytes, page: str) -> tuple[str, ...]:
    try:
        cells = json.loads(source)["cells"]
        texts = ["".join(c["source"]) for c in cells if c["cell_type"] == "markdown"]
    except (ValueError, KeyError, TypeError):
        # A Markdown page, or a broken notebook, which whatever opens it will report.
        texts = [source.decode("utf-8-sig", "replace")]
    return tuple(needs_in("\n\n".join(texts), page) or ())
