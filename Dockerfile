FROM node:22.20.0-bookworm-slim AS package
WORKDIR /source
COPY . .
RUN npm ci && npm pack --pack-destination /tmp

FROM node:22.20.0-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
  && rm -rf /var/lib/apt/lists/*
COPY --from=package /tmp/project-brain-*.tgz /tmp/
RUN npm install --global /tmp/project-brain-*.tgz \
    @temporalio/activity@1.28.0 @temporalio/client@1.28.0 @temporalio/worker@1.28.0 \
  && npm cache clean --force \
  && install --directory --owner node --group node --mode 700 /data
USER node
ENV BRAIN_HOME=/data
WORKDIR /data
ENTRYPOINT ["brain"]
CMD ["worker"]
