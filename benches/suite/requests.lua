-- For wrk: posts a file's lines in turn. Each "@" becomes amino acid letters that no other request
-- has, so that no cache can answer.
local letters = "ACDEFGHIKLMNPQRSTVWY"
local bodies, sent = {}, 0

function init(arguments)
  for line in io.lines(arguments[1]) do
    local pieces = {}
    for piece in line:gmatch("[^@]+") do
      pieces[#pieces + 1] = piece
    end
    bodies[#bodies + 1] = pieces
  end
  sent = tonumber(arguments[2])
end

function request()
  sent = sent + 1
  local tag = tostring(sent):gsub("%d", function(digit)
    return letters:sub(digit + 1, digit + 1)
  end)
  local body = table.concat(bodies[sent % #bodies + 1], tag)
  return wrk.format("POST", nil, { ["Content-Type"] = "application/json" }, body)
end

function done(summary)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(summary.requests, summary.duration / 1e6, failed)
end
