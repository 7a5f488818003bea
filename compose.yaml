# Never built: see docs/deployment.md. Start one service by name, since they share a port.
services:
  kikkake: &kikkake
    build: .
    ports: ["127.0.0.1:8765:8765"]
    volumes: ["home:/data"]
    env_file: [{ path: .env, required: false }]
    init: true
    restart: unless-stopped

  kikkake-gpu:
    <<: *kikkake
    profiles: [gpu]
    build: { context: ., args: { TORCH_INDEX: "" } }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

volumes:
  home:
