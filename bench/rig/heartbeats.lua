-- wrk's script: posts each server of a file in turn. A line is an address, MaxPlayers, and a body without its end.
local starts, slots = {}, {}
local kind
local sent = 0

function init(args)
  kind = args[2]
  for line in io.lines(args[1]) do
    local ip, maxPlayers, body = line:match('^(%S+) (%d+) (.*)$')
    body = body .. ',"Players":'
    starts[#starts + 1] = 'POST /heartbeat HTTP/1.1\r\nHost: bench\r\nX-Real-IP: ' .. ip ..
      '\r\nContent-Length: ' .. (#body + 3) .. '\r\n\r\n' .. body
    slots[#slots + 1] = tonumber(maxPlayers)
  end
end

function request()
  local index = sent % #starts + 1
  local round = math.floor(sent / #starts)
  sent = sent + 1
  -- Counts start from 1 and the fleet is set to 0 before, so that the first round changes every server too.
  local players = kind == 'refused' and -1 or kind == 'changed' and 1 + (round + index) % slots[index] or 0
  return starts[index] .. string.format('%2d}', players)
end
