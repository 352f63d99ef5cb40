# Tomeglot on top of an image that has apt. docs/deployment.md explains the two uses.
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /source
COPY . .
RUN scripts/build --cuda \
    && apt-get install -y --no-install-recommends dpkg-dev file \
    && cpack --config build/CPackConfig.cmake -B /package

FROM ${BASE}
COPY --from=build /package/*.deb /tmp/package/
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates poppler-utils wamerican-large wbritish \
       /tmp/package/*.deb \
    && rm -rf /var/lib/apt/lists/* /tmp/package \
    && install -d -m 1777 /books /data

# llama.cpp's images keep llama-server and its libraries in /app.
ENV PATH=/app:${PATH} \
    LD_LIBRARY_PATH=/app:${LD_LIBRARY_PATH} \
    XDG_CONFIG_HOME=/data/config \
    XDG_DATA_HOME=/data \
    CUDA_CACHE_PATH=/data/cuda \
    CUDA_CACHE_MAXSIZE=4294967296
USER 1000:1000
WORKDIR /books
HEALTHCHECK NONE
ENTRYPOINT ["tomeglot"]
CMD ["--help"]
