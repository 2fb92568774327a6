# `docker build .` compiles the checkout. A release replaces the stage `binaries` with its own static binaries.
FROM rust:1-alpine AS compile
RUN apk add --no-cache git musl-dev
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /installed

FROM scratch AS binaries
ARG TARGETARCH
COPY --from=compile /installed/bin/kubeschema /${TARGETARCH}/kubeschema

FROM alpine:3.23
# A mounted checkout, or that of a CI job, belongs to another user, and git refuses those by default.
# The home folder holds the caches of kubeschema and helm. Anyone may write to it, so that `--user` can name anyone.
RUN apk add --no-cache ca-certificates git helm kustomize openssh-client \
    && git config --system --add safe.directory '*' \
    && adduser -D -u 65532 kubeschema \
    && mkdir -p /home/kubeschema/.cache /repo \
    && chmod 777 /home/kubeschema /home/kubeschema/.cache /repo
ARG TARGETARCH
COPY --from=binaries --chmod=755 /${TARGETARCH}/kubeschema /usr/local/bin/kubeschema
ENV HOME=/home/kubeschema
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
WORKDIR /repo
ENTRYPOINT ["kubeschema"]
CMD ["--help"]
