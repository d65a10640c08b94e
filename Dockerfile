# The builder needs Rust and a C compiler, and the runtime a glibc that is no older.
ARG BUILD_IMAGE=docker.io/library/rust:1.95-bookworm
ARG RUNTIME_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /installed

FROM ${RUNTIME_IMAGE}
# For --encoder, which downloads weights over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build /installed/bin/residua /usr/local/bin/residua
# Downloaded weights are all that the server ever writes.
RUN install -d -o 10001 -g 10001 /cache
USER 10001:10001
# This address makes the server insist on RESIDUA_API_KEY, or on the user's own --public.
ENV RESIDUA_LISTEN=0.0.0.0:8080 HF_HOME=/cache
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["residua", "serve", "--check-health"]
ENTRYPOINT ["residua"]
CMD ["serve"]
