"""The facts that depend on other photos: places, instants and bursts.

A change marks photos as unsettled in its own transaction, so work cut short is never forgotten.
"""

from filelock import FileLock

from pliego._library.bursts import BurstFinder
from pliego._library.gazetteer import locate
from pliego._library.places import store_place
from pliego._library.store import Library
from pliego._library.timeline import NEARBY_S, update_timeline

_BATCH = 100


def unsettle(library: Library, photo_id: int) -> None:
    """Call before changing or removing a photo: marks it, and those that may borrow from it."""
    with library.transaction() as db:
        db.execute("INSERT OR IGNORE INTO unsettled VALUES (?)", (photo_id,))
        db.execute(
            "INSERT OR IGNORE INTO unsettled SELECT other.id FROM photos this JOIN photos other "
            "ON other.instant BETWEEN this.instant - :span AND this.instant + :span "
            "WHERE this.id = :id AND this.lat IS NOT NULL AND other.lat IS NULL",
            {"id": photo_id, "span": NEARBY_S},
        )


def settle(library: Library) -> None:
    if not library.db.execute("SELECT 1 FROM unsettled").fetchone():
        return
    with FileLock(library.home / "settling.lock"):
        rows = library.db.execute(
            "SELECT id, taken, lat, lon FROM unsettled CROSS JOIN photos ON id = photo_id "
            "ORDER BY photo_id"
        ).fetchall()
        batches = [rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)]
        for batch in batches:
            located = [(r["id"], locate(r["lat"], r["lon"])) for r in batch if r["lat"] is not None]
            with library.transaction() as db:
                ids = {at: store_place(library, at) for at in {at for _, at in located if at}}
                db.executemany(
                    "UPDATE photos SET place_id = ? WHERE id = ?",
                    [(ids[at] if at else None, photo_id) for photo_id, at in located],
                )
        update_timeline(library, [row["taken"] for row in rows if row["taken"]])
        if batches:
            finder = BurstFinder(library)
            for batch in batches:
                finder.regroup([row["id"] for row in batch])
