# The team deployment. docs/team.md explains it. Every port is on loopback, and no secret has a default.
name: project-brain

x-service: &service
  restart: unless-stopped
x-health: &health
  interval: 5s
  timeout: 10s
  retries: 60

services:
  postgres:
    <<: *service
    image: postgres:16.10
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Copy .env.example to .env and fill it in}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, temporal]

  temporal-schema:
    image: temporalio/admin-tools:1.30.1
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      SQL_PASSWORD: ${POSTGRES_PASSWORD:?Copy .env.example to .env and fill it in}
    entrypoint: [/bin/sh, -ec]
    command:
      - |
        prepare() {
          tool="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u temporal --db $$1"
          $$tool create
          $$tool setup-schema -v 0.0
          $$tool update-schema -d /etc/temporal/schema/postgresql/v12/$$2/versioned
        }
        prepare temporal temporal
        prepare temporal_visibility visibility

  temporal:
    <<: *service
    image: temporalio/server:1.30.1
    depends_on:
      temporal-schema: { condition: service_completed_successfully }
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${POSTGRES_PASSWORD:?Copy .env.example to .env and fill it in}
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/brain.yaml
    configs:
      - source: temporal
        target: /etc/temporal/brain.yaml
    ports:
      - 127.0.0.1:7233:7233
    healthcheck:
      <<: *health
      test: [CMD, nc, -z, localhost, "7233"]

  temporal-namespace:
    image: temporalio/admin-tools:1.30.1
    restart: on-failure:10
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [/bin/sh, -ec]
    command:
      - temporal operator namespace describe -n default || temporal operator namespace create -n default --retention 720h

  temporal-ui:
    <<: *service
    image: temporalio/ui:2.49.1
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NOTIFY_ON_NEW_VERSION: "false"
    ports:
      - 127.0.0.1:8233:8080
    healthcheck:
      <<: *health
      test: [CMD, nc, -z, localhost, "8080"]

  neo4j:
    <<: *service
    image: neo4j:5.26.30-community
    environment:
      NEO4J_AUTH: neo4j/${BRAIN_NEO4J_PASSWORD:?Copy .env.example to .env and fill it in}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      <<: *health
      test: [CMD-SHELL, 'cypher-shell -u neo4j -p "$${NEO4J_AUTH#*/}" "RETURN 1"']

  meilisearch:
    <<: *service
    image: getmeili/meilisearch:v1.5.1
    environment:
      MEILI_ENV: production
      MEILI_MASTER_KEY: ${BRAIN_MEILISEARCH_KEY:?Copy .env.example to .env and fill it in}
      MEILI_NO_ANALYTICS: "true"
    ports:
      - 127.0.0.1:7700:7700
    volumes:
      - meilisearch:/meili_data
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:7700/health"]

  worker:
    <<: *service
    build: .
    init: true
    stop_grace_period: 1m
    depends_on:
      temporal-namespace: { condition: service_completed_successfully }
      neo4j: { condition: service_healthy }
      meilisearch: { condition: service_healthy }
    environment:
      BRAIN_TEMPORAL_ADDRESS: temporal:7233
      BRAIN_NEO4J_URL: bolt://neo4j:7687
      BRAIN_NEO4J_PASSWORD: ${BRAIN_NEO4J_PASSWORD:?Copy .env.example to .env and fill it in}
      BRAIN_MEILISEARCH_URL: http://meilisearch:7700
      BRAIN_MEILISEARCH_KEY: ${BRAIN_MEILISEARCH_KEY:?Copy .env.example to .env and fill it in}
      GITHUB_TOKEN: ${GITHUB_TOKEN:-}
      ANTHROPIC_API_KEY: ${BRAIN_WORKER_ANTHROPIC_KEY:-}
    volumes:
      - worker:/data
    healthcheck:
      <<: *health
      interval: 30s
      retries: 5
      test: [CMD, brain, project, list]

configs:
  temporal:
    content: |
      frontend.enableServerVersionCheck:
        - value: false
      history.transferProcessorMaxPollRPS:
        - value: 1000

volumes:
  postgres:
  neo4j:
  meilisearch:
  worker:
