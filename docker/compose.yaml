# Settings come from docker/.env; see docs/deployment.md.
name: khenche

x-khenche: &khenche
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://khenche:${POSTGRES_PASSWORD:?set it in docker/.env}@postgres/khenche
    REDIS_URL: redis://redis/0
    KHENCHE_SECRET_KEY: ${KHENCHE_SECRET_KEY:?set it in docker/.env}
    KHENCHE_URL: ${KHENCHE_URL:-http://127.0.0.1:8000}
    KHENCHE_METRICS_TOKEN: ${KHENCHE_METRICS_TOKEN:-}
    # The port is published on loopback only, so whatever comes through Docker's gateway is
    # your own proxy.
    KHENCHE_TRUSTED_PROXIES: ${KHENCHE_TRUSTED_PROXIES:-127.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
    KHENCHE_THREADS: ${KHENCHE_THREADS:-1}
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-checked: &checked
  interval: 30s
  timeout: 10s
  start_period: 60s

services:
  web:
    <<: *khenche
    command: [khenche, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["web:/data"]
    healthcheck:
      <<: *checked
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')

  worker:
    <<: *khenche
    command: [khenche, worker]
    healthcheck:
      <<: *checked
      test: [CMD, khenche, status, --here, worker]

  scheduler:
    <<: *khenche
    command: [khenche, scheduler]
    healthcheck:
      <<: *checked
      test: [CMD, khenche, status, --here, scheduler]

  postgres:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=1GB, -c, work_mem=32MB, -c, random_page_cost=1.1]
    shm_size: 512mb
    environment:
      POSTGRES_USER: khenche
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, khenche]
      interval: 5s
      retries: 12

  # Redis holds only wake-up calls, so it keeps nothing on disk.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  postgres:
  web:
