"""Stand-ins for a camera's files: real photos enlarged, with sensor-like noise. About 4 MB each."""

import numpy as np
from PIL import Image


def save_enlarged(picture, size, path, seed):
    large = picture.convert("RGB").resize(size, Image.Resampling.BICUBIC)
    noise = np.random.default_rng(seed).integers(-9, 10, (*size[::-1], 1), dtype=np.int16)
    Image.fromarray((np.asarray(large) + noise).clip(0, 255).astype(np.uint8)).save(
        path, quality=92
    )


def camera_files(source, folder, count):
    """So many of the JPEG files under `source`, evenly picked, at 12 megapixels."""
    photos = sorted(source.rglob("*.jpg"))
    photos = photos[:: max(1, len(photos) // count)][:count]
    if not photos:
        raise SystemExit(f"There are no .jpg files in {source}.")
    folder.mkdir()
    for number, photo in enumerate(photos):
        picture = Image.open(photo)
        size = (4032, 3024) if picture.width >= picture.height else (3024, 4032)
        save_enlarged(picture, size, folder / f"{number:03}.jpg", number)
    return sorted(folder.iterdir())
