-- Runs the Lua block of a Markdown page as Neovim's configuration, and then edits with it.
-- Usage, with fmagc on PATH: nvim --clean --headless -n -l neovim.lua docs/editors.md

local page = table.concat(vim.fn.readfile(arg[1]), '\n')
assert(loadstring(assert(page:match('```lua\n(.-)```'), 'the page has no Lua block')))()

local function eventually(what, holds)
  assert(vim.wait(30000, holds, 10), 'waited in vain for ' .. what)
end

local folder = vim.fn.tempname() .. ' é'
vim.fn.mkdir(folder, 'p')

local function edit(name, lines)
  vim.fn.writefile(lines, folder .. '/' .. name)
  vim.cmd.edit({ vim.fn.fnameescape(folder .. '/' .. name), bang = true })
  eventually('a diagnostic in ' .. name, function() return #vim.diagnostic.get(0) > 0 end)
end

local function put_cursor_on(word)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search(word) > 0)
end

--- Whether virtual text or a virtual line of this buffer matches.
local function is_drawn(pattern)
  vim.cmd.redraw()
  return vim.inspect(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })):find(pattern) ~= nil
end

local typo = '    /* 🙂 é */ let square = phase * phsae;'
edit('a.sl', { '// A wave.', 'fn wave(phase: f32) -> f32 {', typo, '    return abs(square - phase);', '}' })
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
assert(vim.diagnostic.get(0)[1].col == typo:find('phsae') - 1, 'the diagnostic is misplaced')

put_cursor_on('phsae')
vim.lsp.buf.code_action({ apply = true })
eventually('the quick fix to clear the diagnostic', function() return #vim.diagnostic.get(0) == 0 end)

put_cursor_on('wave(')
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
local hover = client:request_sync('textDocument/hover', position, 60000, 0).result.contents.value
assert(hover:find('%d+ instructions') and hover:find('%d+ registers') and hover:find('= fmag'), hover)

eventually('the hints', function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) == 3 end)
eventually('the lens', function() return is_drawn('%d+ instructions') end)

vim.cmd('FmagValues phase=3')
eventually('the values', function() return is_drawn('square = 9') and is_drawn('returns 6') end)
vim.cmd('FmagValues!')
eventually('the values to go', function() return not is_drawn('square = 9') end)

put_cursor_on('abs')
vim.lsp.buf.definition()
eventually('the library', function() return vim.api.nvim_get_current_line():find('fn abs') end)

edit('b.fasm', { '.def b, 1, 1', '%r0 = fmag %r0' })

for _, running in ipairs(vim.lsp.get_clients()) do
  running:stop()
end
eventually('the server to exit', function() return vim.lsp.get_client_by_id(client.id) == nil end)
print('Neovim: ok\n')
