"""The files that users keep: match files and catalogs."""

from slamvision.store.catalog import Catalog, Design, hash_qr, read_catalog
from slamvision.store.catalog_editor import CatalogEditor
from slamvision.store.match_file import MatchFile, read_match_file
from slamvision.store.typed_text import name_key

__all__ = ["Catalog", "CatalogEditor", "Design", "MatchFile", "hash_qr", "name_key", "read_catalog", "read_match_file"]
