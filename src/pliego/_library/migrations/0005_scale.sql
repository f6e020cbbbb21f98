-- The last turn at which each photo's facts or analysis changed, or it was removed. Whoever keeps
-- a copy in memory reads only the photos of later turns again.
CREATE TABLE changes (
    turn INTEGER PRIMARY KEY AUTOINCREMENT,
    photo_id INTEGER NOT NULL
);
CREATE INDEX changes_by_photo ON changes (photo_id);
CREATE TRIGGER changes_keep_last AFTER INSERT ON changes BEGIN
    DELETE FROM changes WHERE photo_id = new.photo_id AND turn < new.turn;
END;

CREATE TRIGGER photos_insert AFTER INSERT ON photos
BEGIN INSERT INTO changes (photo_id) VALUES (new.id); END;
CREATE TRIGGER photos_update AFTER UPDATE ON photos
BEGIN INSERT INTO changes (photo_id) VALUES (new.id); END;
CREATE TRIGGER photos_delete AFTER DELETE ON photos
BEGIN INSERT INTO changes (photo_id) VALUES (old.id); END;

CREATE TRIGGER looks_insert AFTER INSERT ON looks
BEGIN INSERT INTO changes (photo_id) VALUES (new.photo_id); END;
CREATE TRIGGER looks_update AFTER UPDATE ON looks
BEGIN INSERT INTO changes (photo_id) VALUES (new.photo_id); END;
CREATE TRIGGER looks_delete AFTER DELETE ON looks
BEGIN INSERT INTO changes (photo_id) VALUES (old.photo_id); END;

CREATE TRIGGER vectors_insert AFTER INSERT ON vectors
BEGIN INSERT INTO changes (photo_id) VALUES (new.photo_id); END;
CREATE TRIGGER vectors_update AFTER UPDATE ON vectors
BEGIN INSERT INTO changes (photo_id) VALUES (new.photo_id); END;
CREATE TRIGGER vectors_delete AFTER DELETE ON vectors
BEGIN INSERT INTO changes (photo_id) VALUES (old.photo_id); END;

CREATE TRIGGER described_insert AFTER INSERT ON described
BEGIN INSERT INTO changes (photo_id) VALUES (new.photo_id); END;
CREATE TRIGGER described_update AFTER UPDATE ON described
BEGIN INSERT INTO changes (photo_id) VALUES (new.photo_id); END;
CREATE TRIGGER described_delete AFTER DELETE ON described
BEGIN INSERT INTO changes (photo_id) VALUES (old.photo_id); END;

CREATE TRIGGER analysis_failures_insert AFTER INSERT ON analysis_failures
BEGIN INSERT INTO changes (photo_id) VALUES (new.photo_id); END;
CREATE TRIGGER analysis_failures_update AFTER UPDATE ON analysis_failures
BEGIN INSERT INTO changes (photo_id) VALUES (new.photo_id); END;
CREATE TRIGGER analysis_failures_delete AFTER DELETE ON analysis_failures
BEGIN INSERT INTO changes (photo_id) VALUES (old.photo_id); END;

-- Differs whenever the album's photos do. Random, so that a rollback cannot bring a value back.
ALTER TABLE albums ADD COLUMN stamp INTEGER NOT NULL DEFAULT 0;
CREATE TRIGGER album_photos_insert AFTER INSERT ON album_photos
BEGIN UPDATE albums SET stamp = random() WHERE id = new.album_id; END;
CREATE TRIGGER album_photos_update AFTER UPDATE ON album_photos
BEGIN UPDATE albums SET stamp = random() WHERE id IN (old.album_id, new.album_id); END;
CREATE TRIGGER album_photos_delete AFTER DELETE ON album_photos
BEGIN UPDATE albums SET stamp = random() WHERE id = old.album_id; END;

-- What filters read of every photo, without the descriptions that make up most of the table.
CREATE INDEX photos_facts ON photos (
    id, taken, instant, place_id, rating, quality, sharpness, width, height, screenshot
);
CREATE INDEX wanted_by_turn ON wanted (turn);

-- The words that can name the place of a photo without a position. Of its path, only the two
-- nearest folders: those above, such as a user's home, say nothing of a photo.
-- `rtrim(x, replace(x, '/', ''))` is x up to its last slash.
CREATE VIEW labels AS
WITH paths AS (SELECT id, caption, keywords, replace(file, '\', '/') AS path FROM photos),
    folders AS (SELECT *, rtrim(rtrim(path, replace(path, '/', '')), '/') AS folder FROM paths),
    parents AS (
        SELECT *, rtrim(rtrim(folder, replace(folder, '/', '')), '/') AS parent FROM folders
    ),
    texts AS (
        SELECT id, coalesce(caption, '') || ' ' || keywords || ' '
            || substr(folder, length(rtrim(parent, replace(parent, '/', ''))) + 1) AS text
        FROM parents
    )
-- The letters that `fold` spells out and the tokenizer does not.
SELECT id, replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(
    text, 'ß', 'ss'), 'œ', 'oe'), 'Œ', 'oe'), 'æ', 'ae'), 'Æ', 'ae'), 'ø', 'o'), 'Ø', 'o'),
    'ł', 'l'), 'Ł', 'l'), 'ð', 'd'), 'Ð', 'd') AS text
FROM texts;

-- Unstemmed, so that "Romes" is not "Rome", and digits end a word, as in "Iceland2016".
CREATE VIRTUAL TABLE photo_labels USING fts5 (
    text, content = labels, content_rowid = id, columnsize = 0,
    tokenize = "unicode61 remove_diacritics 2 categories 'L*'"
);
INSERT INTO photo_labels (photo_labels) VALUES ('rebuild');
CREATE TRIGGER photo_labels_insert AFTER INSERT ON photos BEGIN
    INSERT INTO photo_labels (rowid, text) SELECT id, text FROM labels WHERE id = new.id;
END;
CREATE TRIGGER photo_labels_delete BEFORE DELETE ON photos BEGIN
    INSERT INTO photo_labels (photo_labels, rowid, text)
    SELECT 'delete', id, text FROM labels WHERE id = old.id;
END;
CREATE TRIGGER photo_labels_before_update BEFORE UPDATE OF caption, keywords, file ON photos BEGIN
    INSERT INTO photo_labels (photo_labels, rowid, text)
    SELECT 'delete', id, text FROM labels WHERE id = old.id;
END;
CREATE TRIGGER photo_labels_update AFTER UPDATE OF caption, keywords, file ON photos BEGIN
    INSERT INTO photo_labels (rowid, text) SELECT id, text FROM labels WHERE id = new.id;
END;
