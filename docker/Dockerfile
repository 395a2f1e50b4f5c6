FROM python:3.11-slim-bookworm AS build
# "[torch]" for a GPU worker, or for one that fine-tunes.
ARG EXTRAS=""
COPY . /source
RUN python -m venv /opt/khenche \
    && /opt/khenche/bin/pip install --no-cache-dir --constraint /source/requirements.txt "/source${EXTRAS}"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home khenche && install -d -o khenche -m 700 /data
COPY --from=build /opt/khenche /opt/khenche
ENV PATH=/opt/khenche/bin:$PATH KHENCHE_HOME=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["khenche", "serve", "--host", "0.0.0.0"]
