# From the repository's root: docker build -f loadgen/deploy/Dockerfile -t loadgen .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags "-s -w -X main.version=${VERSION}" -o /loadgen ./loadgen

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /loadgen /loadgen
USER 65532:65532
ENTRYPOINT ["/loadgen"]
