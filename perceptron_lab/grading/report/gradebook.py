"""Make the file to upload from an instructor's own Canvas gradebook or Moodle worksheet."""

import functools
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ...datasets.tables import Table, normal_form, read_table
from ..collect.layouts import words_of
from ..records import Grade, Layout, Notice, Standing, Student

# A separator with three digits after it could be of either kind, unless decimals follow.
AMOUNT = re.compile(r"(\d+(?:(?:[., ]\d{3})+(?=[.,]))?)(?:([.,])(\d\d?|\d{4,}))?")
LEFT_ALONE = {"EX": "excused", "N/A": "not assigned"}


def read_gradebook(path: Path, column: str | None) -> "Gradebook":
    table = read_table(path, lambda cells: sum(map(bool, cells)) > 2)
    names = set(map(normal_form, table.header))
    return (Canvas if "id" in names and names & {"student", "lastname"} else Moodle)(table, column)


@functools.cache
def _as_folder(name: str) -> str:
    """Moodle drops from a folder's name the characters that a file's cannot hold."""
    return re.sub(r"""[\s&<>"`|':\\/*?]""", "", normal_form(name))


class Gradebook:
    layout: Layout
    plain_ids: tuple[str, ...]  # the columns that may have the name of a plain folder

    def __init__(self, table: Table, wanted: str | None) -> None:
        self.table, self.names = table, [normal_form(name) for name in table.header]
        self.rows = [cells for _, cells in table.rows()]
        for row in self.rows:
            row += [""] * (len(self.names) - len(row))
        self.column, maximum = self.find_column(wanted)
        match = AMOUNT.fullmatch(maximum)
        whole, self.mark, part = match.groups("") if match else ("", "", "")
        self.possible = float(re.sub(r"\D", "", f"0{whole}") + f".{part}")
        if not self.possible:
            raise ValueError(
                f"{table.name} gives no clear maximum for {table.header[self.column]!r} "
                f"({maximum!r}), so totals cannot be scaled to it. Set one, and export it again."
            )
        self.claims: dict[int, list[tuple[str, Standing, float]]] = defaultdict(list)
        self.unmatched: list[str] = []
        self.by_id, self.by_plain_id = defaultdict(list), defaultdict(list)
        for k, row in enumerate(self.rows):
            own_id = self.cell(row, "id") if self.layout is Layout.CANVAS else row[0]
            self.by_id[re.sub(r"\D", "", own_id)].append(k)
            for key in {self.cell(row, name).casefold() for name in self.plain_ids}:
                self.by_plain_id[key].append(k)

    def cell(self, row: list[str], name: str) -> str:
        return row[self.names.index(name)].strip().removesuffix(".0") if name in self.names else ""

    def find_column(self, wanted: str | None) -> tuple[int, str]:
        """The column to fill in, and its maximum."""
        raise NotImplementedError

    def rows_of(self, student: Student) -> list[int]:
        raise NotImplementedError

    def upload(self, filled: list[list[str]]) -> Table:
        return self.table

    def add(self, grade: Grade) -> None:
        student, share = grade.student, (grade.total or 0) / (grade.max_total or 1)
        rows = self.rows_of(student) if student.layout is self.layout else []
        if student.layout not in (Layout.CANVAS, Layout.MOODLE):
            rows = self.by_plain_id[student.name.casefold()]
            rows = rows or ([] if student.files else self.named(student.name))
            rows = rows if len(rows) == 1 else []
        self.unmatched += [] if rows else [student.name]
        for k in rows:
            self.claims[k].append((student.name, grade.status, share))

    def named(self, name: str) -> list[int]:
        """The rows with this full name, which is all that there is of a student with no work."""
        columns = [j for j, n in enumerate(self.names) if n in ("student", "lastname", "firstname")]
        names = (" ".join(row[j] for j in columns or [1]) for row in self.rows)
        return [k for k, n in enumerate(names) if sorted(words_of(n)) == sorted(words_of(name))]

    def save(self, path: Path, max_total: float) -> list[Notice]:
        """Write the file to upload, and say what was and was not done."""
        filled, held_back, replaced = [], [], 0
        for k, claims in sorted(self.claims.items()):
            row, (name, status, share) = self.rows[k], claims[0]
            before = row[self.column].strip()
            if len(claims) > 1:
                held_back.append(f"{' and '.join(claim[0] for claim in claims)} (the same row)")
            elif before.upper() in LEFT_ALONE or status is not Standing.GRADED:
                held_back.append(f"{name} ({LEFT_ALONE.get(before.upper(), status)})")
            else:
                mark = self.mark or ("," if self.table.delimiter == ";" else ".")
                row[self.column] = f"{round(share * self.possible, 2):.10g}".replace(".", mark)
                replaced += before not in (
                    "",
                    row[self.column],
                    f"{share * self.possible:.2f}".replace(".", mark),
                )
                filled.append(row)
        path.write_bytes(self.upload(filled).to_bytes())
        absent = [" ".join(r[:2]) for k, r in enumerate(self.rows) if k not in self.claims and r[1]]
        title = self.table.header[self.column]
        line = f"{path.name}: filled in {len(filled)} grades under {title!r}"
        if self.possible != max_total:
            line += f", scaled from {max_total:g} to its {self.possible:g} points"
        lists = {
            "Left as they were": dict.fromkeys(held_back),
            "Handed in, but not found in the gradebook by name and id": self.unmatched,
            "In the gradebook, but handed nothing in": absent,
        }
        line += f". {replaced} of them replace a grade that was there" * bool(replaced)
        return [Notice(line), *(Notice(what, tuple(n)) for what, n in lists.items() if n)]


class Canvas(Gradebook):
    layout, plain_ids = Layout.CANVAS, ("id", "sis user id", "sis login id")
    identity = (
        *plain_ids,
        "student",
        "lastname",
        "firstname",
        "integration id",
        "root account",
        "section",
    )

    def find_column(self, wanted: str | None) -> tuple[int, str]:
        titles = {
            j: name for j, name in enumerate(self.table.header) if re.search(r"\(\d+\)$", name)
        }
        found = [
            j
            for j, title in titles.items()
            if not wanted
            or normal_form(wanted) in map(normal_form, (title, title.rpartition("(")[0]))
        ]
        if len(found) != 1:
            choices = ", ".join(map(repr, titles.values())) or "none; create the assignment first"
            raise ValueError(
                f"Choose the assignment in {self.table.name} with --column. It has {choices}."
            )
        self.maxima = [row for row in self.rows if "points possible" in map(normal_form, row)][:1]
        return found[0], "".join(row[found[0]].strip() for row in self.maxima)

    def rows_of(self, student: Student) -> list[int]:
        """By id; but other names can pass for Canvas's, so some word of the name must agree."""
        name, columns = "".join(words_of(student.bare_name)), ("student", "lastname", "firstname")
        return [
            k
            for k in self.by_id[student.lms_id]
            if any(word in name for c in columns for word in words_of(self.cell(self.rows[k], c)))
        ]

    def upload(self, filled: list[list[str]]) -> Table:
        """Canvas takes every cell of an import for a grade, so it must hold no others."""
        kept = [*(j for j, name in enumerate(self.names) if name in self.identity), self.column]
        rows = [self.table.records[self.table.header_index], *self.maxima, *filled]
        return replace(self.table, records=[[row[j] for j in kept] for row in rows])


class Moodle(Gradebook):
    """Its headers are translated, so columns are known by their order and by what they hold."""

    layout, plain_ids = Layout.MOODLE, ("id number", "username", "email address")

    def find_column(self, wanted: str | None) -> tuple[int, str]:
        if not self.rows or not all(re.fullmatch(r"\D+\d+", row[0].strip()) for row in self.rows):
            raise ValueError(
                f"{self.table.name} is neither a Canvas gradebook (columns Student and ID) nor a "
                "Moodle worksheet (a first column of identifiers such as 'Participant 123')."
            )
        columns = [{row[j].strip() for row in self.rows} for j in range(len(self.names))]
        same = [min(values) if len(values) == 1 else "" for values in columns] + [""]
        # The maximum is the same in every row, and follows the grade.
        found = [
            j
            for j, values in enumerate(columns)
            if AMOUNT.fullmatch(same[j + 1]) and all(AMOUNT.fullmatch(v or "0") for v in values)
        ]
        scales = [j - 1 for j, value in enumerate(same) if "\n" in value]  # a label on each line
        if wanted or "grade" in self.names:
            found = [self.table.column(wanted or "grade")]
            scales = [j for j in scales if j in found]
        if scales or "scale" in self.names:
            raise ValueError(
                f"{self.table.name} is graded on a scale, so points cannot be uploaded. "
                "Give the assignment a maximum grade, and download its worksheet again."
            )
        if len(found) != 1:
            raise ValueError(f"Name the grade column of {self.table.name} with --column.")
        return found[0], same[found[0] + 1]

    @functools.cached_property
    def groups(self) -> list[int]:
        """Where a group's column would be: before the grade's, or before the marker's."""
        return (
            [self.names.index("group")] if "group" in self.names else [*range(2, self.column)][-2:]
        )

    def rows_of(self, student: Student) -> list[int]:
        return self.own_row(student) or self.members(student)

    def own_row(self, student: Student) -> list[int]:
        """A person's folder has their id and name."""
        for k in self.by_id[student.lms_id]:
            row = self.rows[k]
            names = [re.sub(r"\d", "", row[0]), row[1]]
            names += [f"{row[j]}-{row[1]}" for j in self.groups]
            if sorted(words_of(student.bare_name)) in (sorted(words_of(name)) for name in names):
                return [k]
        return []

    def members(self, group: Student) -> list[int]:
        """A group's folder has its name, and an id that is no participant's."""
        name = _as_folder(group.bare_name)
        members = {
            k: row[j]
            for k, row in enumerate(self.rows)
            for j in self.groups
            if _as_folder(row[j]) == name
        }
        return list(members) if name and len(set(members.values())) == 1 else []
