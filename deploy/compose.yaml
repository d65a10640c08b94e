# RESIDUA_API_KEY=... docker compose -f deploy/compose.yaml up --build
services:
  residua:
    build: ..
    image: residua:0.1.0
    environment:
      RESIDUA_API_KEY: ${RESIDUA_API_KEY:?set RESIDUA_API_KEY}
      RESIDUA_LOG_FORMAT: json
    # Drop "127.0.0.1:" to serve other machines, best through a proxy that adds TLS.
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["weights:/cache"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 2g
    restart: unless-stopped
    # Longer than the deadline, so that every request under way is answered.
    stop_grace_period: 310s

volumes:
  weights:
