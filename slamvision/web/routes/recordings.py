"""Videos and photos that are sent in to be scored."""

from fastapi import APIRouter, Request
from starlette.requests import ClientDisconnect

from slamvision.web.club.recording import NewRecording, RecordingView
from slamvision.web.errors import RefusedError
from slamvision.web.routes.context import Id, TheTable

_RAW_BODY = {"requestBody": {"content": {"application/octet-stream": {}}, "required": True}}

router = APIRouter(prefix="/api/recordings", tags=["recordings"])


@router.post("", status_code=201)
def announce_recording(terms: NewRecording, table: TheTable) -> RecordingView:
    """Then send each file. Named discs join the catalog."""
    recording = table.recordings.announce(terms)
    table.collection.enter(terms.stakes)
    return recording.view


@router.put("/{recording_id}/files/{number}", openapi_extra=_RAW_BODY)
async def send_file(recording_id: Id, number: Id, request: Request, table: TheTable) -> RecordingView:
    """The body is the file; the first is number 1. Scoring begins when the last one is in."""
    size = int(request.headers.get("content-length", 0))
    try:
        return (await table.recordings.receive(recording_id, number, size, request.stream())).view
    except ClientDisconnect:
        raise RefusedError(400, "cut_short", "the file broke off; send it again") from None


@router.get("/{recording_id}")
async def get_recording(recording_id: Id, table: TheTable) -> RecordingView:
    """Once it is `scored`, its doubts are the open questions of the match `match_id`."""
    return table.recordings.get(recording_id).view


@router.delete("/{recording_id}", status_code=204)
def cancel_recording(recording_id: Id, table: TheTable) -> None:
    """Stops the work and throws the files away. A match that was made from them stays."""
    table.recordings.cancel(recording_id)
