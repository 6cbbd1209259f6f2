"""The endings by which a folder's photos and videos are told from its other files."""

PHOTO_SUFFIXES = frozenset([".avif", ".bmp", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"])
VIDEO_SUFFIXES = frozenset(
    (
        ".3gp",
        ".avi",
        ".flv",
        ".m2ts",
        ".m4v",
        ".mkv",
        ".mov",
        ".mp4",
        ".mpeg",
        ".mpg",
        ".mts",
        ".ogv",
        ".ts",
        ".webm",
        ".wmv",
    )
)
FOOTAGE_SUFFIXES = PHOTO_SUFFIXES | VIDEO_SUFFIXES
