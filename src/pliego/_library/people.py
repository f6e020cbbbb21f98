"""Who is in which photo. Case and the way an accent is encoded never tell two names apart."""

import sqlite3
from collections.abc import Iterable

from pliego._errors import NotFoundError
from pliego._library.names import clean_name
from pliego._library.store import Library


def tag_person(library: Library, name: str, photo_ids: Iterable[int]) -> str:
    """Tag the photos, and return the name as the library spells it."""
    name = clean_name(name, "person")
    with library.transaction() as db:
        # Typing a name that was renamed away means a new person of that name.
        db.execute("INSERT OR IGNORE INTO people (name, key) VALUES (?, ?)", (name, _key(name)))
        person = _person(library, name)
        for photo_id in photo_ids:
            if not db.execute("SELECT 1 FROM photos WHERE id = ?", (photo_id,)).fetchone():
                raise NotFoundError(f"There is no photo with id {photo_id}.")
            db.execute(
                "INSERT OR REPLACE INTO photo_people (photo_id, person_id) VALUES (?, ?)",
                (photo_id, person["id"]),
            )
    return str(person["name"])


def untag_person(library: Library, name: str, photo_ids: Iterable[int]) -> int:
    """Return how many of the photos had the tag."""
    with library.transaction() as db:
        person_id = _person(library, name)["id"]
        return db.executemany(
            "DELETE FROM photo_people WHERE photo_id = ? AND person_id = ?",
            [(photo_id, person_id) for photo_id in photo_ids],
        ).rowcount


def rename_person(library: Library, name: str, new_name: str) -> str:
    """Rename, or merge if someone has the new name. Later imports of the old name follow."""
    new_name = clean_name(new_name, "person")
    with library.transaction() as db:
        old = _person(library, name)
        db.execute(
            "INSERT INTO people (name, key) VALUES (?, ?) "
            "ON CONFLICT (key) DO UPDATE SET name = excluded.name",
            (new_name, _key(new_name)),
        )
        ids = {"old": old["id"], "new": _person(library, new_name)["id"]}
        if ids["old"] != ids["new"]:
            db.execute(
                "INSERT INTO photo_people SELECT photo_id, :new, from_file FROM photo_people "
                "WHERE person_id = :old "
                "ON CONFLICT DO UPDATE SET from_file = min(from_file, excluded.from_file)",
                ids,
            )
            db.execute("UPDATE former_names SET person_id = :new WHERE person_id = :old", ids)
            db.execute("DELETE FROM people WHERE id = :old", ids)
            db.execute("INSERT OR IGNORE INTO former_names VALUES (?, ?)", (old["key"], ids["new"]))
    return new_name


def set_people_from_file(library: Library, photo_id: int, names: Iterable[str]) -> None:
    """Replace the tags that came from the photo's file. Tags made in Pliego stay."""
    with library.transaction() as db:
        db.execute("DELETE FROM photo_people WHERE photo_id = ? AND from_file", (photo_id,))
        for name in names:
            former = "SELECT person_id AS id FROM former_names WHERE key = ?"
            if not (person := db.execute(former, (_key(name),)).fetchone()):
                insert = "INSERT OR IGNORE INTO people (name, key) VALUES (?, ?)"
                db.execute(insert, (name, _key(name)))
                person = _person(library, name)
            db.execute(
                "INSERT OR IGNORE INTO photo_people VALUES (?, ?, 1)", (photo_id, person["id"])
            )


def all_people(library: Library) -> list[str]:
    """Everyone who is tagged in at least one photo."""
    rows = library.db.execute(
        "SELECT name FROM people WHERE EXISTS (SELECT 1 FROM photo_people WHERE person_id = id) "
        "ORDER BY key"
    )
    return [name for (name,) in rows]


def photo_counts(library: Library) -> dict[str, int]:
    """In how many photos each person is tagged, in alphabetical order."""
    rows = library.db.execute(
        "SELECT name, count(*) FROM people JOIN photo_people ON person_id = id "
        "GROUP BY id ORDER BY key"
    )
    return dict(rows)


def _key(name: str) -> str:
    return clean_name(name, "person").casefold()


def _person(library: Library, name: str) -> sqlite3.Row:
    select = "SELECT * FROM people WHERE key = ?"
    person: sqlite3.Row | None = library.db.execute(select, (_key(name),)).fetchone()
    if person is None:
        raise NotFoundError(f"Nobody in the library is called “{name}”.")
    return person
