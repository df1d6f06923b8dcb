# The Cosmos DB emulator, for runs with --target http://127.0.0.1:8081.
services:
  emulator:
    image: ${LOADGEN_IMAGE:-mcr.microsoft.com/cosmosdb/linux/azure-cosmos-emulator:vnext-EN20261123@sha256:c274ac17c19a5f74dbadbc99f259bc49a8640a03f6789f54d7f76cbfc33ff6b6}
    ports:
      # The emulator checks no keys, so it is published on loopback only.
      - "127.0.0.1:${LOADGEN_PORT:-8081}:8081"
    environment:
      ENABLE_EXPLORER: "false"
      ENABLE_TELEMETRY: "false"
      ENABLE_PACKAGE_UPDATE: "false"
    healthcheck:
      # This can turn green before the gateway answers, so loadgen also waits for a request of its own.
      test: ["CMD", "curl", "-f", "http://localhost:8080/ready"]
      interval: 2s
      timeout: 5s
      retries: 60
