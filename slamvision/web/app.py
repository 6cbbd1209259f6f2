"""The web application: routes, the guard in front of them, and one shape for every refusal."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from slamvision import __version__
from slamvision.errors import SlamvisionError
from slamvision.web.access import Access
from slamvision.web.errors import Problem, RefusedError, problem_of
from slamvision.web.guard import Guard
from slamvision.web.page_files import STATIC
from slamvision.web.phones import Phones
from slamvision.web.routes import camera, discs, history, matches, pages, pairing, recordings, tournaments
from slamvision.web.routes import table as table_routes
from slamvision.web.table import Table

DESCRIPTION = """The API behind the page of `slamvision play`. It has WebSockets besides these routes.
`/api/table/live`, `/api/matches/{match_id}/live` and `/api/tournaments/{tournament_id}/live` send what a GET of the
address without `/live` gives, at once and after every change. `/api/camera/frames` takes JPEG frames."""


def build_app(table: Table, access: Access, phones: Phones) -> FastAPI:
    app = FastAPI(
        title="slamvision",
        version=__version__,
        description=DESCRIPTION,
        docs_url=None,  # both viewers load their scripts from other hosts
        redoc_url=None,
        telemetry={"auto_configure": False},  # whatever the environment says, nothing is sent anywhere
        responses={"4XX": {"model": Problem}, "5XX": {"model": Problem}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.table, app.state.access, app.state.phones = table, access, phones
    for group in (table_routes, camera, matches, tournaments, history, recordings, discs, pairing, pages):
        app.include_router(group.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (SlamvisionError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, access)
    return app


def _refuse(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):  # without the input, which may be a stream's password
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:3])
        error = RefusedError(422, "invalid", "; ".join(faults))
    elif isinstance(error, HTTPException):
        error = RefusedError(error.status_code, "not_found" if error.status_code == 404 else "invalid", error.detail)
    status, problem = problem_of(error)
    return JSONResponse(problem.model_dump(), status)
