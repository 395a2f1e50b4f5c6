# docker compose -f docker/compose.yaml -f docker/compose.gpu.yaml up -d
services:
  worker:
    build:
      args:
        EXTRAS: "[torch]"
    environment:
      KHENCHE_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
