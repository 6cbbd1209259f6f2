"""The pages."""

from fastapi import APIRouter
from fastapi.responses import FileResponse

from slamvision.web.page_files import STATIC

router = APIRouter(include_in_schema=False)


@router.get("/")
async def table_page() -> FileResponse:
    return FileResponse(STATIC / "index.html")


@router.get("/phone")
async def phone_page() -> FileResponse:
    return FileResponse(STATIC / "phone.html")


@router.get("/scoreboard")
async def scoreboard_page() -> FileResponse:
    return FileResponse(STATIC / "scoreboard.html")
