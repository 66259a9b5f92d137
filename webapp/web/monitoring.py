"""What a load balancer and Prometheus ask. No label holds anything that a client chose."""

import os

from flask import Blueprint, Flask, Response, current_app, request
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from webapp.web.admission import check_ready
from webapp.web.openapi import documented
from webapp.web.schemas import HealthReply
from webapp.web.service import request_scope, service

LATENCY_BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)

blueprint = Blueprint("monitoring", __name__)


class Metrics:
    """Each gunicorn worker counts for itself. The `worker` label keeps their series apart."""

    def __init__(self, app: Flask) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "enface_requests", "Replies sent.", ["worker", "route", "status"], registry=registry
        )
        self.latency = Histogram(
            "enface_request_seconds",
            "Time from a request's headers to the end of its reply.",
            ["worker", "route"],
            buckets=LATENCY_BUCKETS,
            registry=registry,
        )
        self.queue_depth = Gauge(
            "enface_queue_depth", "Sentences waiting for a model.", ["worker"], registry=registry
        )
        self.ready = Gauge(
            "enface_ready",
            "1 once the default models can translate.",
            ["worker"],
            registry=registry,
        )
        app.extensions["metrics"] = self
        app.before_request(self.start_clock)
        app.after_request(self.count)

    def start_clock(self) -> None:
        request_scope().enter_context(self.latency.labels(os.getpid(), route()).time())

    def count(self, response: Response) -> Response:
        self.requests.labels(os.getpid(), route(), response.status_code).inc()
        return response


def route() -> str:
    return request.url_rule.rule if request.url_rule else "other"


@blueprint.get("/health")
@documented(reply=HealthReply, refusals=(503,))
def health() -> HealthReply:
    """Tell whether the default models can translate."""
    check_ready()
    return {"status": "ok"}


@blueprint.get("/metrics")
@documented(reply="text/plain")
def metrics() -> Response:
    """Give request counts, latency and queue depth in Prometheus's format."""
    kept: Metrics = current_app.extensions["metrics"]
    engine = service().translator.engine
    kept.queue_depth.labels(os.getpid()).set(engine.queue_depth)
    kept.ready.labels(os.getpid()).set(engine.ready)
    return Response(generate_latest(kept.registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)
