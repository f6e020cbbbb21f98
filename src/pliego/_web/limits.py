"""The largest requests that the API accepts. Each is well above what people really send."""

MAX_BODY_BYTES = 4 * 1024**2  # half a million photo ids
MAX_UPLOAD_BYTES = 64 * 1024**3  # a Takeout part has at most 50 GB
MAX_EDITS = 1000
MAX_PHOTOS_LISTED = 2000
MAX_NUMBERS_ASKED = 200  # they travel in the address
MAX_ID = 2**53 - 1  # the largest integer that JavaScript holds exactly


def body_limit(path: str) -> int:
    return MAX_UPLOAD_BYTES if path.endswith("/uploads") else MAX_BODY_BYTES
