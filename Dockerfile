# See docs/reference/deploying.md. `--build-arg EXTRAS=speech` adds an extra.
FROM node:22-bookworm-slim AS node

# The Python on which constraints.txt was pinned.
FROM python:3.11-slim-bookworm AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/node
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
WORKDIR /src
COPY . .
ARG EXTRAS=""
RUN python -m venv /opt/mindscape \
    && /opt/mindscape/bin/pip install --no-cache-dir --constraint constraints.txt ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/mindscape mindscape \
    && install -d -m 700 -o mindscape -g mindscape /var/lib/mindscape
COPY --from=build /opt/mindscape /opt/mindscape
ENV PATH=/opt/mindscape/bin:$PATH
ENV MINDSCAPE_HOME=/var/lib/mindscape
ENV MINDSCAPE_HOST=0.0.0.0
USER 10001:10001
WORKDIR /var/lib/mindscape
VOLUME /var/lib/mindscape
EXPOSE 4317 4318
# A first start without MINDSCAPE_DATABASE_URL downloads the private Postgres.
HEALTHCHECK --interval=10s --timeout=10s --start-period=3m CMD ["python", "-c", "import http.client, os; \
server = http.client.HTTPConnection('127.0.0.1', int(os.environ.get('MINDSCAPE_PORT') or 4318)); \
server.request('GET', '/health'); raise SystemExit(server.getresponse().status != 200)"]
ENTRYPOINT ["mindscape"]
CMD ["serve"]
