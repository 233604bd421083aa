FROM node:22-bookworm-slim AS build
WORKDIR /build
COPY . .
RUN npm ci --before=null \
  && tar -xzf "$(npm pack --silent)" --exclude=package/node_modules \
  && npm prune --omit=dev --ignore-scripts \
  && mv node_modules package/

FROM node:22-bookworm-slim
COPY --from=build /build/package /opt/muster
RUN ln -s /opt/muster/dist/cli/main.js /usr/local/bin/muster \
  && install -d -o node -g node /muster /muster/data
USER node
# The settings, the keys, the bans and the embedded store are all in this folder.
WORKDIR /muster
VOLUME /muster
ENV MUSTER_SERVER_PORT=0.0.0.0:5001
EXPOSE 5001
CMD ["muster", "serve"]
