-- wrk's script: posts each line of a file in turn. A line is an address and a batch of heartbeats.
local requests = {}
local sent = 0

function init(args)
  for line in io.lines(args[1]) do
    local ip, body = line:match('^(%S+) (.*)$')
    requests[#requests + 1] = wrk.format('POST', '/heartbeats', {['X-Real-IP'] = ip}, body)
  end
end

function request()
  sent = sent + 1
  return requests[(sent - 1) % #requests + 1]
end
