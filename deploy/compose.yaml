# PostgreSQL for agentboard's journal. The daemon itself runs outside, beside your repositories and agents.
#
#   POSTGRES_PASSWORD=... docker compose up -d
#   agentboard journal move postgres://agentboard:PASSWORD@127.0.0.1/agentboard
services:
  journal:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: agentboard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?give the database a password}
    ports:
      - 127.0.0.1:5432:5432
    volumes:
      - journal:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --username, agentboard]
      interval: 10s

volumes:
  journal:
