# Muster behind Caddy, on a Linux host. Set DOMAIN to the master's DNS name. See docs/deployment.md.
#
# Both services use the host's network. Behind Docker's port publishing, posts could seem to come from
# Docker's own address, and the checker could not reach servers over IPv6.
services:
  muster:
    build: .
    network_mode: host
    restart: unless-stopped
    environment:
      MUSTER_SERVER_PORT: 127.0.0.1:5001
      MUSTER_SERVER_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN to the DNS name of the master}
    volumes:
      - muster:/muster
  caddy:
    image: caddy:2
    network_mode: host
    restart: unless-stopped
    configs:
      - source: caddyfile
        target: /etc/caddy/Caddyfile
    volumes:
      - caddy:/data

configs:
  caddyfile:
    content: |
      ${DOMAIN} {
        reverse_proxy 127.0.0.1:5001
      }

volumes:
  muster:
  caddy:
