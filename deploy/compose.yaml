# One run by three workers: POSTGRES_PASSWORD=... docker compose -f deploy/compose.yaml up worker
services:
  worker:
    build: ..
    command:
      - crawl
      - --urls=/config/sites.csv
      - --state=redis://redis:6379/0
      - --output=postgresql://crawler@postgres:5432/items
      - --recheck=30d
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    volumes:
      - ./sites.csv:/config/sites.csv:ro
    shm_size: 1gb
    stop_grace_period: 2m
    deploy:
      replicas: 3
    depends_on:
      redis: { condition: service_healthy }
      postgres: { condition: service_healthy }

  redis:
    image: redis:7
    command: [redis-server, --appendonly, "yes"]
    volumes:
      - state:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  postgres:
    image: postgres:16
    environment:
      POSTGRES_USER: crawler
      POSTGRES_DB: items
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    volumes:
      - items:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=crawler, --dbname=items]
      interval: 5s

volumes:
  state:
  items:
