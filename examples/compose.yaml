# Two GPUs, with one model on each. docs/deployment.md has the commands.

name: tomeglot

services:
  rig:
    build:
      context: ..
      args:
        BASE: ghcr.io/ggml-org/llama.cpp:server-cuda # CUDA 12, which Pascal needs
    command: [rig, up, --yes, --host, 0.0.0.0, --port, "8080"]
    environment:
      TOMEGLOT_RIG_KEY: ${TOMEGLOT_RIG_KEY:?choose a key}
    volumes:
      - data:/data
    ulimits:
      memlock: -1
    init: true
    restart: unless-stopped
    healthcheck:
      test: [CMD, curl, -fs, "http://localhost:8080/health"]
      start_period: 6h # the first start downloads the models
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 2
              capabilities: [gpu, compute, utility]

  tomeglot:
    build: ..
    profiles: [on-demand]
    depends_on:
      rig:
        condition: service_healthy
    environment:
      TOMEGLOT_TRANSLATOR_URL: http://rig:8080
      TOMEGLOT_PROOFREADER_URL: http://rig:8081
      TOMEGLOT_TRANSLATOR_KEY: ${TOMEGLOT_RIG_KEY}
      TOMEGLOT_PROOFREADER_KEY: ${TOMEGLOT_RIG_KEY}
    volumes:
      - ${BOOKS:-.}:/books

volumes:
  data:
