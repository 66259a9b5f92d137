# From the top of the repository:
#   docker build --file deploy/Dockerfile --tag enface .
#   docker run --publish 127.0.0.1:8000:8000 --read-only --tmpfs /tmp --stop-timeout 310 enface

FROM python:3.11-slim

RUN --mount=target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt /source

RUN useradd --uid 10001 --create-home enface
USER 10001
ENV ENFACE_HOST=0.0.0.0 \
    ENFACE_MODEL_STORE=/home/enface/models \
    ENFACE_CACHE_FOLDER=/home/enface/cache
# Compiled now, so that a container starts in seconds and can run read-only.
RUN enface models compile

EXPOSE 8000
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
CMD ["enface", "serve"]
