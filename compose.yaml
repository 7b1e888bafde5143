# See docs/reference/deploying.md. POSTGRES_PASSWORD, and any further settings, go into .env.
name: mindscape

x-mindscape: &mindscape
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file:
    - path: .env
      required: false
  environment:
    MINDSCAPE_DATABASE_URL: postgresql://mindscape@postgres/mindscape
    # Apart from the URL, in which some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put a password into .env}
    MINDSCAPE_REDIS_URL: redis://redis:6379/0
    MINDSCAPE_PUBLIC_URL: ${MINDSCAPE_PUBLIC_URL:-http://localhost:4318}
    MINDSCAPE_LOG_FORMAT: ${MINDSCAPE_LOG_FORMAT:-json}
  # The server and the worker share channels' credentials, waiting audio, backups and models.
  volumes:
    - home:/var/lib/mindscape

services:
  api:
    <<: *mindscape
    command: [serve, --no-worker]
    ports:
      - 127.0.0.1:4318:4318
      - 127.0.0.1:4317:4317
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }

  worker:
    <<: *mindscape
    command: [worker]
    # It has no port. The metric mindscape_workers counts it.
    healthcheck: { disable: true }
    depends_on:
      api: { condition: service_healthy }

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    stop_grace_period: 1m
    shm_size: 1gb
    # The last two keep content out of Postgres's log, where no erasure would reach it.
    command:
      - postgres
      - --max_connections=200
      - --shared_buffers=256MB
      - --max_wal_size=2GB
      - --default_toast_compression=lz4
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    environment:
      POSTGRES_USER: mindscape
      POSTGRES_DB: mindscape
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a password into .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the image first starts a passing server on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, mindscape]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:8
    restart: unless-stopped
    # It holds only what passes, such as replies being written, which must not reach a disk.
    command: [redis-server, --save, "", --appendonly, "no"]

volumes:
  home:
  postgres:
