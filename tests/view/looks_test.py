"""What scenes show, checked pixel by pixel under SDL's dummy driver."""
import re
import unittest

from harness import SOURCE
from pictures import BLACK, BLUE, GRAY, GREEN, NIGHT, PINK, RED, SLATE, YELLOW, PictureTest

# A world pixel is a screen pixel. `doer(name, x, y, run)` makes a type and spawns one.
STAGE = """
world:show("camera", { x = 0, y = 0, w = 400, h = 300 })
world:show("level", {})
local function doer(name, x, y, run)
  world:define(name, { body = { radius = 20, solid = false }, initial = "one",
                       states = { one = run or function() end, two = function() end } })
  return world:spawn(name, { x = x, y = y })
end
"""
DOT = 'world:show("looks", { a = { shape = "dot", color = "pink", %s } })\n'


class Actors(PictureTest):
    def test_a_look_sets_colour_and_size(self):
        self.assert_near(self.shoot(STAGE + DOT % "" + 'doer("a", 100, 120)').box(PINK), (80, 100, 120, 140))
        self.assert_near(self.shoot(STAGE + DOT % "size = 50" + 'doer("a", 100, 120)').box(PINK), (50, 70, 150, 170))

    def test_a_state_lies_over_a_variant(self):
        picture = self.shoot(STAGE + DOT % """
            variants = { { color = "blue" }, { color = "green", size = 10 } },
              states = { two = { color = "red" } }""" + """
            doer("a", 50, 50, function(self)
              self:show("variant", self.id)
              if self.id == 2 then return "two" end
            end)
            world:spawn("a", { x = 150, y = 50 })
            world:spawn("a", { x = 250, y = 50 })""")
        self.assertEqual([picture.at(x, 50) for x in (50, 150, 250)], [BLUE, RED, PINK])
        self.assert_near(picture.box(RED), (140, 40, 160, 60))

    def test_the_most_specific_state_wins_and_a_variant_takes_its_bases_look(self):
        picture = self.shoot(STAGE + DOT % """states = { fight = { color = "blue", size = 10 }, rest = { color = "green" },
            ["fight.rest"] = { color = "red" }, ["fight.re"] = { hidden = true } }""" + """
            local inside = { initial = "rest", states = { rest = {}, swing = {} } }
            world:define("a", { body = { radius = 20 }, initial = "calm", states = { calm = inside, fight = inside } })
            world:define("b", { extends = "a" })
            world:define("c", { extends = "b" })
            for n, state in ipairs { "calm.swing", "calm.rest", "fight.swing", "fight.rest" } do
              world:spawn("c", { x = n * 80, y = 50, state = state })
            end""")
        self.assertEqual([picture.at(n * 80, 50) for n in (1, 2, 3, 4)], [PINK, GREEN, BLUE, RED])
        self.assert_near(picture.box(RED), (310, 40, 330, 60))

    def test_a_silhouette_shows_the_facing(self):
        looks = 'world:show("looks", { a = { shape = { { 1, 0 }, { 0, 0.5 }, { 0, -0.5 } }, color = "pink" } })\n'
        for angle, box in (("0", (100, 91, 118, 109)), ("math.pi / 2", (91, 100, 109, 118))):
            picture = self.shoot(STAGE + looks + f'doer("a", 100, 100, function(self) self:face({angle}) end)')
            self.assert_near(picture.box(PINK), box)

    def test_hidden_layers_and_bodiless_actors(self):
        picture = self.shoot(STAGE + """
            world:show("looks", { top = { shape = "dot", color = "red", layer = 1 },
              low = { shape = "dot", color = "blue" } })
            world:show("looks.more", { shy = { hidden = true }, mind = { shape = "dot", color = "green", size = 9 } })
            doer("top", 50, 50) doer("low", 60, 50) doer("shy", 150, 50)
            world:define("mind", {}) world:spawn("mind", { x = 250, y = 50 })""")
        self.assertEqual([picture.at(x, 50) for x in (55, 76, 150, 250)], [RED, BLUE, NIGHT, GREEN])

    def test_bullets_take_their_types_look_by_variant(self):
        picture = self.shoot(STAGE + """
            world:show("looks", { bullet = { color = "pink", variants = { { color = "blue", size = 20 }, { hidden = true } } },
              dart = { shape = { { 1, 0 }, { 0, 0.5 }, { 0, -0.5 } }, color = "green", size = 20 } })
            for n = 0, 2 do doer("a", 50 + 100 * n, 50):fire { speed = 0, radius = 10, variant = n } end
            doer("a", 100, 200):fire { speed = 0, type = "dart", angle = math.pi / 2 }
            for _, gun in ipairs(world:near(0, 0, 999)) do gun:despawn() end""")
        self.assert_near(picture.box(PINK), (40, 40, 60, 60))
        self.assert_near(picture.box(BLUE), (130, 30, 170, 70))
        self.assert_near(picture.box(GREEN), (91, 200, 109, 218))

    def test_health_is_a_bar(self):
        picture = self.shoot(STAGE + DOT % "" + 'doer("a", 100, 100, function(self) self:show("health", 0.5) end)')
        self.assert_near(picture.box(YELLOW), (80, 71, 100, 74))

    def test_a_type_with_no_look_shows_its_sensor_and_state(self):
        scene = STAGE + """
            world:define("a", { body = { radius = 8 }, sensors = { ear = { radius = 60 } }, initial = "idle",
                                states = { idle = function() end } })
            world:spawn("a", { x = 100, y = 100 })\n"""
        plain, dressed = self.shoot(scene), self.shoot(scene + DOT % "")
        self.assertNotEqual(plain.at(150, 100), NIGHT)
        self.assertGreater(len({plain.at(x, 119) for x in range(85, 115)}), 3)
        self.assertEqual({dressed.at(x, 119) for x in range(50, 150)}, {NIGHT})
        self.assertEqual(self.shoot(scene + DOT % "", "--overlays", "sensors").at(165, 100), NIGHT)
        self.assertNotEqual(self.shoot(scene + DOT % "", "--overlays", "sensors").at(150, 100), NIGHT)

    def test_a_horde_is_drawn_as_each_would_be_alone(self):
        scene = STAGE + """
            world:show("looks", { a = { shape = "shambler", color = "pink", variants = { { alpha = 0.5 } } } })
            doer("a", 5, 5, function(self) self:show("variant", self.id % 2) end)
            world:spawn("a", { x = 395, y = 40 })
            for i = 1, COUNT do world:spawn("a", { x = i % 40 * 10, y = 150 + i // 4 }) end"""
        alone, among = (self.shoot(scene.replace("COUNT", count)) for count in ("0", "600"))
        self.assertLessEqual(max(abs(a - b) for y in range(100) for a, b in zip(alone.rows[y], among.rows[y])), 4)
        self.assertTrue(among.find(PINK, (0, 150, 400, 300)))

    def test_every_documented_silhouette_and_colour_is_drawn(self):
        manual = (SOURCE / "docs/looks.md").read_text()
        names = lambda rows: re.findall(r"`(\w+)`", " ".join(re.findall(rf"^\| (?:{rows}) \|.*", manual, re.M)))
        shapes, colours = names("that turn|upright"), names("bright|neutral|dark, for floors")
        self.assertEqual((len(shapes), len(colours)), (33, 20))
        icons = [f'{{ kind = "icon", shape = "{name}", size = 14, color = "pink", '
                 f'x = {20 + i % 10 * 40}, y = {20 + i // 10 * 40} }}'
                 for i, name in enumerate(shapes)]
        swatches = [f'{{ kind = "rect", x = {i * 10}, y = 200, w = 10, h = 10, color = "{name}" }}'
            for i, name in enumerate(colours)]
        picture = self.shoot(STAGE + f'world:show("shapes", {{ {", ".join(icons + swatches)} }})')
        self.assertNotIn("warning", self.said)
        cells = {b"".join(row[i % 10 * 120:i % 10 * 120 + 120]
            for row in picture.rows[i // 10 * 40:i // 10 * 40 + 40]) for i in range(34)}
        self.assertEqual(len(cells), 34)  # all differ from each other, and from the empty cell after them
        self.assertEqual(len({picture.at(i * 10 + 5, 205) for i in range(20)}), 20)

    def test_the_bundled_looks_can_be_changed(self):
        picture = self.shoot(STAGE + """
            require("skulk.looks").apply({ zombie = { color = "pink" } }, { size = 25 })
            world:spawn("zombie", { x = 100, y = 100 })""")
        self.assertGreater(len(picture.find(PINK)), 300)
        self.assertNotIn("warning", self.said)


class Level(PictureTest):
    def test_walls_floor_roads_and_the_surround(self):
        picture = self.shoot("""
            world:show("camera", { x = 0, y = 0, w = 100, h = 150 })
            world:show("level", { floor = "#102030", walls = "blue", routes = 10, route_color = "green" })
            world:wall { x = 10, y = 10, w = 500, h = 20 }
            world:route("road", { { 20, 80 }, { 80, 80 } })""")
        self.assertEqual(picture.box(BLUE), (120, 20, 300, 60))
        self.assert_near(picture.box(GREEN), (130, 150, 270, 170))
        self.assertEqual((picture.at(200, 120), picture.at(50, 120)), ((16, 32, 48), BLACK))

    def test_a_sensor_is_smooth_and_ends_with_the_level(self):
        picture = self.shoot("""
            world:show("level", {})
            world:grid { cell = 20, rows = { "######", "#    #", "#    #", "#    #", "#    #", "######" } }
            world:define("a", { body = { radius = 2 }, sensors = { eyes = { radius = 60, tag = "x" } } })
            world:spawn("a", { x = 30, y = 30 })""")
        left, top, right, bottom = picture.box(SLATE, (0, 0, 400, 262))
        self.assertEqual({picture.at(left - 6, y) for y in range(top, bottom)}, {BLACK})
        middle = (left + right) // 2
        self.assertGreater(len({picture.at(x, y) for x in range(middle, middle + 45) for y in range(140, 185)}), 8)

    def test_a_wall_for_enemies_looks_open(self):
        for tag, is_open in ("enemy", True), ("player", False):
            picture = self.shoot(STAGE + f'world:wall {{ x = 100, y = 100, w = 40, h = 40, blocks = "{tag}" }}')
            self.assertEqual(1400 < len(picture.find(NIGHT, (100, 100, 140, 140))) < 1600, is_open)

    def test_decor_is_under_actors_and_shapes_over(self):
        picture = self.shoot(STAGE + DOT % "" + """
            doer("a", 100, 100)
            world:show("decor", { { kind = "circle", x = 100, y = 100, radius = 40, color = "green" } })
            world:show("shapes.fog", { { kind = "cells", x = 100, y = 90, cell = 10, rows = { "?.", ".?" },
              colors = { ["?"] = "red" } },
                                       { kind = "line", x = 200, points = { { 0, 50 }, { 90, 50 } }, width = 2,
                                         color = "blue" } })""")
        self.assertEqual([picture.at(*at) for at in ((70, 100), (90, 100), (105, 95), (112, 95), (112, 105))],
            [GREEN, PINK, RED, PINK, RED])
        self.assertEqual(picture.box(BLUE), (200, 49, 290, 51))

    def test_a_small_level_is_fitted_and_a_large_one_followed(self):
        scene = DOT % "" + """
            world:wall { x = 0, y = 0, w = SIDE, h = 8 } world:wall { x = 0, y = SIDE - 8, w = SIDE, h = 8 }
            world:define("a", { body = { radius = 8 }, tags = { "player" } })
            world:spawn("a", { x = SIDE / 4, y = SIDE / 4 })"""
        self.assert_near(self.shoot(scene.replace("SIDE", "200")).box(SLATE, (0, 0, 400, 262)), (94, 44, 306, 256))
        self.assert_near(self.shoot(scene.replace("SIDE", "4000")).box(PINK), (192, 142, 208, 158))
        zoomed = scene.replace("SIDE", "4000") + ' world:show("camera", { follow = "player", zoom = 3 })'
        self.assert_near(self.shoot(zoomed).box(PINK), (176, 126, 224, 174))


class Hud(PictureTest):
    def test_bars_icons_and_places(self):
        picture = self.shoot(STAGE + """
            world:show("hud", { { bar = 0.5, color = "green" },
              { icon = "dot", count = 2, of = 3, color = "red", at = "top_right" } })
            world:show("hud.boss", { bar = 1, color = "pink", at = "bottom" })""")
        self.assertEqual(picture.box(GREEN), (14, 20, 79, 30))
        self.assert_near(picture.box(RED), (322, 17, 359, 33))
        self.assert_near(picture.box(PINK), (126, 246, 274, 256))

    def test_lines_make_way_in_a_small_window(self):
        picture = self.shoot(STAGE + """
            world:show("hud", { { bar = 1, color = "pink", at = "top" }, { bar = 1, color = "green" },
              { bar = 1, at = "top_right" }, { bar = 1, color = "blue", at = "bottom_left" } })
            world:show("controls", { { "A", "something long" }, { "B", "something longer still" } })""")
        self.assertEqual(picture.box(GREEN), (14, 20, 144, 30))
        self.assertGreater(picture.box(PINK)[1], 40)
        self.assertLess(picture.box(BLUE)[3], 240)
        beside = self.shoot(STAGE + 'world:show("hud", { { bar = 1, color = "pink", at = "top" }, { bar = 1 } })')
        self.assert_near(beside.box(PINK), (168, 20, 317, 30))

    def test_banner_and_menu(self):
        left, _, right, _ = self.shoot(STAGE + 'world:show("banner", { text = "Won", color = "green" })').box(GREEN)
        self.assertEqual((left, right), (0, 400))
        menu = STAGE + """
            local item = { text = "A", color = "red" }
            world:show("menu", { selected = %d, items = { item, item } })"""
        self.assertLess(self.shoot(menu % 1).box(RED)[3], self.shoot(menu % 2).box(RED)[1])

    def test_text_beyond_ascii_has_its_own_glyphs(self):
        rows = [b"".join(self.shoot(STAGE + f'world:show("hud", "{text}")').rows[:50])
            for text in ("é", "Ж", "\\xff", "")]
        if "there is no font" in self.said:
            self.skipTest("no font")
        self.assertEqual(len(set(rows)), 4)


class Effects(PictureTest):
    def test_a_beam_comes_and_goes(self):
        scene = STAGE + """
            local target = doer("b", 300, 100)
            doer("a", 100, 100, function(self) self:emit("view.beam",
              { to = target, color = "red", size = 4, seconds = 1 }) end)"""
        self.assert_near(self.shoot(scene).at(200, 100), RED)
        self.assertEqual(self.shoot(scene, ticks=65).at(200, 100), NIGHT)

    def test_an_emit_can_be_given_effects(self):
        picture = self.shoot(STAGE + DOT % "" + """
            world:show("effects", { ouch = { { kind = "flash", color = "green", seconds = 5 } } })
            doer("a", 100, 100, function(self) self:emit("ouch") end)""")
        self.assertEqual(picture.at(100, 100), GREEN)


class Mistakes(PictureTest):
    def test_each_is_named_and_the_game_goes_on(self):
        cases = {
            'world:show("looks", { a = { colour = "red" } })':
                "looks.a.colour is not a key here; use one of: shape color",
            'world:show("looks", { b = { states = { x = { color = "rde" } } } })':
                'looks.b.states.x.color is "rde"; it must be "#rrggbb" or',
            'world:show("looks", { a = { shape = "dragon" } })': 'looks.a.shape is "dragon"; it must be one of: pawn',
            'world:show("looks", { a = { size = 0 / 0 } })': "looks.a.size must be a number from 0 to 4096",
            'world:show("camera", { w = 100 })': "camera needs both w and h",
            'world:show("hud", { { text = "a", at = "middle" } })':
                'hud[1].at is "middle"; it must be one of: top_left',
            'world:show("shapes", { kind = "rect" })': "shapes has named keys; it must be an array",
            'doer("b", 0, 0, function(self) self:emit("view.explode") end)':
                'view.explode is "explode"; it must be one of: flash',
            'doer("b", 0, 0, function(self) self:emit("view.beam") end)': "view.beam needs to_x and to_y",
            'doer("b", 0, 0, function() world:emit("play.save", "../up") end)': "it must be nil or the name of a slot",
            'world:show("level", { floor = "\\27[2J" })': 'level.floor is "?[2J"',
        }
        for code, message in cases.items():
            with self.subTest(code):
                picture = self.shoot(STAGE + 'doer("a", 100, 50)\n' + code)
                self.assertEqual(self.said.count(message), 1, self.said)
                self.assertTrue(picture.find(YELLOW, (14, 100, 18, 300)))

    def test_any_value_in_any_place_is_survived(self):
        scene = STAGE + """
            local a = doer("a", 100, 100, function(self) self:show("scale", 1e9) self:show("range", 1e9) end)
            local values = { true, false, 0, -1, 3, 1e9, 1e300, 0 / 0, "", "dot", "line", "cells", "text", "red",
              ("\\xff"):rep(999), a, {} }
            local keys = {}
            for key in ([[a one shape color size alpha layer label badge sensors states variants floor grid
              stars walls routes follow
              zoom x y w h kind points width radius text cell rows colors at bar icon count of detail items
                selected to seconds]]):gmatch("%w+") do
              keys[#keys + 1] = key
            end
            local function any(depth)
              if depth == 0 or math.random(5) == 1 then return values[math.random(#values)] end
              local result, array = {}, math.random(3) == 1
              for i = 1, array and 3 or 14 do result[array and i or keys[math.random(#keys)]] = any(depth - 1) end
              return result
            end
            local names = "looks level camera decor shapes title controls hud banner menu effects pointer"
            for name in names:gmatch("%w+") do
              world:show(name, any(3))
            end
            for name in ("flash ring burst beam text shake tint"):gmatch("%w+") do
              doer(name, 0, 0, function(self) self:emit("view." .. name, any(1)) self:emit("a", any(1)) end)
            end"""
        self.write("scene.lua", scene)
        for seed in range(12):
            said = self.play("scene.lua", "--seed", seed, "--ticks", 2, "--size", "200x150", "--screenshot",
                "shot.png").stderr
            self.assertIn("warning: ", said)

    def test_a_crowd_failing_on_one_line_is_one_notice(self):
        def notice(count):
            picture = self.shoot(STAGE + DOT % "" + f"""
                doer("a", 100, 50, function(self) error("no") end)
                for _ = 2, {count} do world:spawn("a", {{ x = 100, y = 50 }}) end""", status=1)
            self.assertEqual(picture.at(100, 50), GRAY)
            return picture.box(RED, (14, 100, 18, 300))

        self.assertIsNotNone(notice(1))
        self.assertEqual(notice(200), notice(1))


if __name__ == "__main__":
    unittest.main()
