"""How far the background work has come."""

from datetime import datetime
from typing import Any

from ninja import Path, Router
from pydantic import BaseModel, Field

from reviews.api.access import READ
from reviews.api.errors import Refusal
from reviews.api.gate import ApiRequest
from reviews.catalog import queue
from reviews.tagging.models import RetagJob
from reviews.transfer.models import Import, State

router = Router(tags=["Jobs"])

MOST_LISTED = 50


class Job(BaseModel):
    id: int
    state: str
    is_active: bool = Field(description="False once it will go no further by itself.")
    total: int | None = Field(description="Rows or reviews. Null until they are counted.")
    done: int
    created_at: datetime


class ImportOut(Job):
    file_name: str
    created: int
    updated: int
    unchanged: int
    rejected: int
    error: str


class RetagOut(Job):
    failed: int


class Jobs(BaseModel):
    untagged: int = Field(description="Reviews that wait for their labels.")
    imports: list[ImportOut]
    retags: list[RetagOut]


@router.get("/jobs", response=Jobs, **READ)
def list_jobs(request: ApiRequest, shop: Path[str]) -> Any:
    """The tagging backlog, and the shop's latest 50 imports and re-tagging jobs."""
    imports = request.auth.imports.exclude(state=State.DRAFT).order_by("-pk")
    retags = request.auth.retag_jobs.defer("review_ids").order_by("-pk")
    return Jobs(
        untagged=queue.backlog(request.auth),
        imports=[_import(job) for job in imports.defer("new_products")[:MOST_LISTED]],
        retags=[_retag(job) for job in retags[:MOST_LISTED]],
    )


@router.get("/jobs/imports/{int:job}", response=ImportOut, **READ)
def get_import(request: ApiRequest, shop: Path[str], job: int) -> Any:
    if found := request.auth.imports.filter(pk=job).first():
        return _import(found)
    raise Refusal(404, "job", "The shop has no import with this id.")


@router.get("/jobs/retags/{int:job}", response=RetagOut, **READ)
def get_retag(request: ApiRequest, shop: Path[str], job: int) -> Any:
    if found := request.auth.retag_jobs.filter(pk=job).first():
        return _retag(found)
    raise Refusal(404, "job", "The shop has no re-tagging job with this id.")


def _import(job: Import) -> ImportOut:
    return ImportOut(
        id=job.pk,
        state="interrupted" if job.is_interrupted else job.state,
        is_active=job.is_active,
        total=job.rows,
        done=job.rows_done,
        error=job.error,
        created_at=job.created_at,
        file_name=job.file_name,
        **job.counts(),
    )


def _retag(job: RetagJob) -> RetagOut:
    return RetagOut(
        id=job.pk,
        state=job.state,
        is_active=job.state == "running",
        total=job.total,
        done=job.done,
        created_at=job.created_at,
        failed=job.failed,
    )
